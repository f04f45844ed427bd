"""The reviews behind a count."""

from opinion.answers.review_lookup import ReviewQuery
from opinion.web.addresses import PAGE, Address
from opinion.web.site import Site, View
from opinion.web.templating import records


def reviews(site: Site, at: Address) -> View:
    question = ReviewQuery(
        at.many("product"),
        about=at.many("about"),
        aspect=at.one("aspect"),
        side=at.one("side"),
        scored=at.flag("scored"),
        top=PAGE,
        theme=at.one("theme"),
        ids=at.many("review"),
        offset=at.offset,
        unexplained=at.flag("unexplained"),
        **at.filters,
    )
    answer = site.ask(question)
    listed = site.model.theme_store.listed
    *notices, total = answer.notices
    theme = question.theme and listed.all[listed.meant(question.theme)[0]]
    return {
        "rows": records(answer.rows),
        "notices": notices,
        "total": total.facts["reviews"],
        "more": at.offset + PAGE < int(str(total.facts["reviews"])),
        "theme": {"theme_id": theme.id, "name": theme.name, "side": theme.side} if theme else None,
        "topics": list(filter(None, [theme and theme.name, question.aspect, *question.about])),
        "names": site.names(at),
        "columns": site.model.stored_reviews.kept_columns,
    }
