"""The Psych-DS layout, which is for sharing: it has nothing that names or rewards a recruiter's people."""

import json
import re
from collections import defaultdict
from typing import Any

from .codebook import meaning
from .folder import Files, study_files
from .tidy import TidyStudy

DESCRIPTION = "dataset_description.json"


def psych_ds_files(tidy: TidyStudy) -> Files:
    description = json.dumps(_description(tidy), ensure_ascii=False, indent=2)
    texts = {DESCRIPTION: description, **study_files(tidy, "materials")}
    return Files(texts, {name: data_file(tidy.stored.name, name) for name in tidy.chosen})


def data_file(study: str, table: str) -> str:
    return f"data/study-{_keyword(study)}_task-{_keyword(table)}_data.csv"


def _keyword(name: str) -> str:
    return re.sub("[^A-Za-z0-9]", "", name) or "unnamed"


def _description(tidy: TidyStudy) -> dict[str, Any]:
    tables_by_meaning: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in tidy.chosen:
        for column in tidy.columns(tidy.tables[name]):
            tables_by_meaning[column.name][meaning(column)].append(name)
    variables = [
        {
            "@type": "PropertyValue",
            "name": name,
            "description": " ".join(
                f"In {', '.join(tables)}: {text}" if len(meanings) > 1 else text
                for text, tables in meanings.items()
            ),
        }
        for name, meanings in tables_by_meaning.items()
    ]
    title = tidy.secrets.hide(tidy.versions[tidy.on_offer].title)
    tables = " ".join(f"{name}: {tidy.tables[name].meaning}" for name in tidy.chosen)
    return {
        "@context": "https://schema.org/",
        "@type": "Dataset",
        "name": tidy.stored.name,
        "description": f'Data from the study "{title}", collected with daxlab. {tables}',
        "variableMeasured": variables,
    }
