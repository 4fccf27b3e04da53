"""Lessons as read-only slides with live explorers: an extension of the Jupyter server.

A talk is one page that holds a frame for each lesson. The server runs a lesson in a kernel of its
own and cuts it into slides, and Voilà's script joins the frame's widgets to that kernel.
"""


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": "classroom.slides.server"}]
