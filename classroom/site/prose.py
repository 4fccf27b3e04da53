"""Turn a notebook's Markdown and code into HTML."""

import re
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer, TextLexer

from classroom.site.formulas import typeset

# A short formula and the punctuation around it, which must stay on one line.
FORMULA_IN_A_SENTENCE = re.compile(
    r'\(?<span class="math inline"><math(?:(?!</math>).)*</math></span>[.,;:?!)]*'
)
STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


def code(source: str, language: str = "python", _: str = "") -> str:
    """Each line carries its indent, so that on a phone it can wrap beneath its own start."""
    lexer = PythonLexer() if language == "python" else TextLexer()
    coloured = highlight(source, lexer, HtmlFormatter(nowrap=True))
    lines = zip(source.strip("\n").split("\n"), coloured.split("\n"), strict=False)
    text = "\n".join(
        f'<span class="line" style="--indent:{len(line) - len(line.lstrip())}ch">{html}</span>'
        for line, html in lines
    )
    return f'<pre class="code"><code>{text}</code></pre>'


_MARKDOWN = (
    MarkdownIt("commonmark", {"highlight": code, "typographer": True})
    .enable(["table", "strikethrough", "smartquotes"])
    .use(dollarmath_plugin, renderer=typeset, double_inline=True, allow_labels=False)
)


def markdown(source: str) -> BeautifulSoup:
    html = FORMULA_IN_A_SENTENCE.sub(
        r'<span class="unbroken">\g<0></span>', _MARKDOWN.render(source)
    )
    text = BeautifulSoup(html, "html.parser")
    for link in text.select("a[href]"):
        address = urlsplit(str(link["href"]))
        if not address.netloc and address.path.endswith(".ipynb"):
            link["href"] = address._replace(path=page_of(address.path)).geturl()
    for heading in text.select("h1, h2, h3, h4, h5, h6"):
        typed = heading.text if heading.text in source else heading.text.translate(STRAIGHT_QUOTES)
        heading["id"] = typed.replace(" ", "-")  # as JupyterLab spells it
    for table in text.select("table"):
        table.wrap(text.new_tag("div", attrs={"class": "table", "tabindex": "0"}))
    for corner in text.select("th:empty"):
        corner.name = "td"
    return text


def page_of(notebook: str) -> str:
    return f"{notebook.removesuffix('.ipynb')}.html"
