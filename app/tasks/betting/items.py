"""A kind of thing to bet on, drawn as layers."""

from typing import Annotated, Any, Self

from pydantic import ValidationInfo, model_validator

from ... import materials
from ...settings import Holds, SettingError, Settings, under
from ...wording import suggestion
from ..base import Computed, Media, StudyFiles


class Item(Settings):
    pictures: Annotated[str, Holds.FOLDER]
    """A folder of layers of one size: `base`, and one named after each feature and foil. A feature's
    picture beside its bet is `<feature>-icon` if there is one, else its layer."""
    features: tuple[str, str]
    """The two features that the target has."""
    foils: tuple[str, str]
    """What fills each feature's slot when the feature is absent."""
    noun: str | None = None
    """What participants see the thing called. Without it, the item's name."""
    labels: tuple[str, str] | None = None
    """What they see the features called. Without it, the features' names."""
    layers: Computed[dict[str, Media]] = {}  # noqa: RUF012

    @model_validator(mode="after")
    def _load_layers(self, info: ValidationInfo) -> Self:
        study_files: StudyFiles | None = info.context
        if study_files is None:
            return self
        names = ("base", *self.features, *self.foils)
        if len(set(names)) < len(names):
            raise SettingError("The features and foils need four different names.", "foils")
        with under("pictures"):
            found = {
                each.name.casefold(): each
                for each in materials.load_pictures(study_files.path(self.pictures))
            }
            for name in names:
                if name.casefold() not in found:
                    raise SettingError(
                        f"The folder has no picture called '{name}'. {suggestion(name, found)}"
                    )
                self.layers[name] = study_files.keep(found[name.casefold()])
            for name in self.features:
                icon = found.get(f"{name}-icon".casefold()) or materials.crop_to_content(
                    found[name.casefold()]
                )
                self.layers[f"{name}-icon"] = study_files.keep(icon)
        return self

    def drawing(self, has: tuple[bool, bool]) -> list[str]:
        """The files to stack for a drawing that has or lacks each feature."""
        worn = [self.features[slot] if has[slot] else self.foils[slot] for slot in (0, 1)]
        return [self.layers[name].file for name in ("base", *worn)]


PAPERS_ITEMS: dict[str, Any] = {
    name: {"pictures": f"bundled:items/{name}", "features": features, "foils": foils}
    for name, features, foils in (
        ("dinosaur", ("headband", "bandanna"), ("hat", "tutu")),
        ("rocket", ("antenna", "window"), ("dish", "wheel")),
        ("bear", ("headdress", "club"), ("top-hat", "spade")),
        ("robot", ("antenna", "screen"), ("cone", "cushion")),
    )
}
