"""Renders every file of the reference. Templates escape all that they are given."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined

from aswritten.authoring.declarations import Declaration, Rule
from aswritten.authoring.unsupported import UnsupportedError
from aswritten.project import urls
from aswritten.project.scan_rules import read_outline
from aswritten.project.specs import amended_by
from aswritten.reference import addresses
from aswritten.reference.cases import ShownCases
from aswritten.reference.contents import Contents
from aswritten.reference.guarantees import game_of, premises_of
from aswritten.reference.localised import LocalisedView
from aswritten.reference.tables import lay_out
from aswritten.reference.tabulate import tabulate
from aswritten.search.build_index import build_index
from aswritten.site.assets import STATIC, asset_addresses, bundles, data_script, digest
from aswritten.site.export_terms import Export, export
from aswritten.site.form_data import form_data
from aswritten.site.listings import passages_of


class Reference:
    def __init__(self, contents: Contents, *, title: str | None, manual: str | None) -> None:
        """`manual` is the address of the author's own pages, from the reference's folder."""
        self.contents = contents
        self.views = {language: LocalisedView(contents, language) for language in contents.languages}
        self.files = bundles()
        self._title, self._manual = title, manual
        self._exports: dict[Rule, Export] = {}
        self._without_form: dict[Rule, str] = {}
        for rule in contents.code.rules.values():
            try:
                self._exports[rule] = export(rule, amended_by(contents.books))
            except UnsupportedError as error:
                self._without_form[rule] = rule.unproved or error.construct
        self._versions = {rule: exported.version for rule, exported in self._exports.items()}
        declared: dict[Path, list[Declaration]] = defaultdict(list)
        for each in (*contents.code.checked.values(), *contents.code.questions.values()):
            declared[each.place.file].append(each)
        self._listings = {file: passages_of(file, declared[file]) for file in contents.code.files}
        self._passages = {each.declared: each for passages in self._listings.values() for each in passages}
        self._environment = self._new_environment()

    def render(self) -> dict[str, bytes]:
        contents = self.contents
        for view in self.views.values():
            self.files[f"{view.language}/interface.js"] = data_script(
                "words", view.say.for_scripts(sorted(STATIC.rglob("*.js")))
            )
            self.files[f"{view.language}/search.js"] = data_script("shown", dict(self._search_results(view)))
        index = build_index(contents.books, read_outline(contents.report.root), contents.quotes)
        self.files["assets/search-index.js"] = data_script("index", index)
        for rule in contents.code.rules.values():
            self._rule_pages(rule)
        for view in self.views.values():
            self._page(view, "index.html", "home.html")
            for book in contents.books.values():
                self._page(view, f"{book.id}/index.html", "book.html", book=book)
                for page in ("questions.html", "guarantees.html"):
                    self._page(view, f"{book.id}/{page}", page, book=book)
            for file, passages in self._listings.items():
                name = file.relative_to(contents.report.root).as_posix()
                page = addresses.code_page(contents.report.root, file)
                owner = contents.books.get(name.split("/")[1].removesuffix(".py"))
                self._page(view, page, "listing.html", name=name, passages=passages, book=owner)
        self._gateways()
        return self.files

    def _rule_pages(self, rule: Rule) -> None:
        contents = self.contents
        exported, terms = self._exports.get(rule), None
        try:
            cases = tabulate(contents, rule)
        except UnsupportedError:
            cases = None  # Bands need terms, which an unproved rule lacks.
        if exported:
            script = data_script("program", exported.data)
            # The name depends on the content, so that a page never loads another build's terms.
            terms = f"terms/{contents.book_of(rule).id}/{digest(script)}.js"
            self.files[terms] = script
        for view in self.views.values():
            self._page(
                view,
                addresses.rule_page(contents, rule),
                "rule.html",
                book=contents.book_of(rule),
                rule=rule,
                terms=terms,
                no_form=self._without_form.get(rule),
                form=exported and form_data(view, rule, exported, self._versions),
                cases=cases,
                table=cases and lay_out(rule, cases, view.wording(rule)),
            )

    def _search_results(self, view: LocalisedView) -> Iterator[tuple[str, object]]:
        contents = self.contents
        for id, paragraph in contents.paragraphs.items():
            restated = view.restatement(paragraph)
            text = restated or view.quote(paragraph)
            notes = [view.say("Restated") if restated else view.say("Original wording")] if text else []
            notes += [view.say("missing from the text")] if paragraph.no_rule == "missing" else []
            notes += dict.fromkeys(view.say.name_of(each.kind) for each in contents.amendments_to[id])
            shown = {
                "book": view.title(contents.book_of(paragraph)),
                "title": view.reference(id),
                "address": urls.paragraph_address(id),
                "text": text,
                "notes": notes,
                "rules": [
                    [view.title(each), addresses.address(contents, each)] for each in contents.rules_on[id]
                ],
            }
            yield id, shown

    def _gateways(self) -> None:
        """Renders the two pages that have no language and redirect readers to their own."""
        view = self.views[self.contents.main_language]
        rules = {
            name: addresses.address(self.contents, rule) for name, rule in self.contents.code.rules.items()
        }
        for page, known in (("index.html", None), ("ruling.html", rules)):
            html = self._environment.get_template("gateway.html").render(
                view=view, say=view.say, root="", site_title=self.site_title(view), rules=known
            )
            self.files[page] = html.encode()

    def _page(self, view: LocalisedView, page: str, template: str, **context: object) -> None:
        base = "../" * page.count("/")
        html = self._environment.get_template(template).render(
            {"book": None, **context},
            view=view,
            say=view.say,
            situations=ShownCases(view, self._versions),
            site_title=self.site_title(view),
            page=quote(page),
            base=base,
            root=f"{base}../",
        )
        self.files[f"{view.language}/{page}"] = html.encode()

    def site_title(self, view: LocalisedView) -> str:
        books = list(self.contents.books.values())
        return self._title or (view.title(books[0]) if len(books) == 1 else view.say("Rules"))

    def _code_address(self, declared: Declaration) -> str | None:
        if declared not in self._passages:
            return None
        page = addresses.code_page(self.contents.report.root, declared.place.file)
        return f"{quote(page)}#{quote(declared.short_name)}"

    def _new_environment(self) -> Environment:
        environment = Environment(
            loader=PackageLoader("aswritten.site"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
        environment.filters["sentence"] = lambda text: text[:1].upper() + text[1:]
        environment.globals.update(
            contents=self.contents,
            views=self.views,
            manual=self._manual,
            asset=asset_addresses(self.files),
            address=partial(addresses.address, self.contents),
            anchor=partial(addresses.anchor, self.contents),
            paragraph_address=urls.paragraph_address,
            paragraph_anchor=urls.paragraph_anchor,
            code_address=self._code_address,
            passage_of=self._passages.get,
            premises_of=premises_of,
            game_of=game_of,
        )
        return environment
