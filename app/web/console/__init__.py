"""The researcher's console. Each module with a blueprint has some of its pages, over `store/console/`.

Every request first passes `access`, which says who may open it, and `repeats`, so that a form that is sent
twice acts once. `display` has what every template can use.

The console loads no models. For `jobs`, such as a report, and for `forecasts`, `commands` runs `daxlab` in a
process of its own, and `messages` rewords what that prints.
"""

from flask import Blueprint, Flask

from . import (
    access,
    display,
    downloads,
    drafts,
    editor,
    jobs,
    participants,
    payments,
    recruiting,
    repeats,
    sessions,
    sharing,
    signing_in,
    studies,
    watching,
)

blueprint = Blueprint("console", __name__, url_prefix="/console")
blueprint.url_value_preprocessor(access.take_study_name)
blueprint.url_defaults(access.stay_in_study)
blueprint.before_request(access.admit)
blueprint.before_request(repeats.answer_a_repeat)
blueprint.after_request(repeats.remember_the_reply)
blueprint.context_processor(display.page_values)
for module in (
    signing_in,
    studies,
    drafts,
    editor,
    sessions,
    sharing,
    watching,
    participants,
    recruiting,
    payments,
    downloads,
    jobs,
):
    blueprint.register_blueprint(module.blueprint)


def add_console(app: Flask) -> None:
    access.set_up_sign_in(app)
    app.jinja_env.filters.update(display.FILTERS)
    app.jinja_env.globals.update(display.GLOBALS)
    app.register_blueprint(blueprint)
