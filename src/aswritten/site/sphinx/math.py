"""Renders formulas as MathML, which browsers show by themselves. MathJax would come from another host."""

from docutils import nodes
from docutils.utils.math import MathError, latex2mathml
from sphinx.application import Sphinx
from sphinx.ext.mathjax import MATHJAX_URL
from sphinx.util import logging
from sphinx.util.math import get_node_equation_number
from sphinx.writers.html5 import HTML5Translator

logger = logging.getLogger(__name__)


def use_mathml(app: Sphinx) -> None:
    """Leaves an author's own choice of a renderer alone."""
    config = app.config
    chosen = "sphinx.ext.mathjax" in config.extensions or config.mathjax_path != MATHJAX_URL
    if not (chosen or config.html_math_renderer or len(app.registry.html_inline_math_renderers) > 1):
        app.add_html_math_renderer("mathml", (_visit_inline, None), (_visit_block, None))


def _visit_inline(translator: HTML5Translator, node: nodes.math) -> None:
    translator.body.append(_mathml(translator, node, node.astext(), block=False))
    raise nodes.SkipNode


def _visit_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(translator.starttag(node, "div", CLASS="math"))
    if node.get("number"):
        translator.body.append(f'<span class="eqno">({get_node_equation_number(translator, node)})</span>')
    formulas = filter(str.strip, node.astext().split("\n\n"))
    translator.body += [*(_mathml(translator, node, each, block=True) for each in formulas), "</div>\n"]
    raise nodes.SkipNode


def _mathml(translator: HTML5Translator, node: nodes.Element, formula: str, *, block: bool) -> str:
    try:
        return str(latex2mathml.tex2mathml(formula, as_block=block))
    except MathError as error:
        remedy = 'Write it another way, or add "sphinx.ext.mathjax" to `extensions` in conf.py.'
        logger.warning("This formula cannot be shown. %s %s", error, remedy, location=node)
        return str(translator.encode(formula))
