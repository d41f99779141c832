"""From a design to a report. Each `# %%` starts a cell in VS Code, Spyder or Jupytext.

It writes into the current folder, and adds simulated runs to the database in DAXLAB_HOME.
"""

# %% Check a study, and see what it plans to test.
import polars as pl

import daxlab

study = daxlab.load_study("kachergis2017-exp3")
assert study.analysis
print(f"About {study.minutes:g} minutes. Planned: {study.analysis.compare} against {study.analysis.against}.")

# %% What does a learner predict for the six rare pairs of each condition?
for condition, order in daxlab.design(study.name, seed=1).items():
    print(f"{condition}: {sum(daxlab.predict(order, 'associative')[:6]) / 6:.2f}")

# %% Let that learner take part, and export its responses.
daxlab.simulate(study.name, 8, model="associative", seed=1)
daxlab.export_study(study.name, "export", include=["simulated"])

# %% The tables are Polars data frames, without the excluded rows.
data = daxlab.load_data("export")
print(data.tables["responses"].group_by("condition").agg(pl.col("correct").mean()).sort("condition"))

# %% Fit and rank learners.
[comparison] = daxlab.fit(data, "incremental", "co-occurrence")
for fit in comparison.fits:
    print(f"{fit.model}: BIC {fit.bic:.1f}")

# %% With nothing fitted, how likely does the default predictor find these choices?
print(f"ln L {daxlab.score(data).log_likelihood:.1f}")

# %% A notebook shows `report` as a page. Its tables and Matplotlib figures are yours to use.
report = daxlab.report(data, "report.html", fits="none")
print(pl.DataFrame(report.tables["planned"]).select("difference", "t", "df", "p"))
report.figures["accuracy"].savefig("accuracy.png", dpi=300)
