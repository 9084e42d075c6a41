"""The margins of Schapire, Freund, Bartlett and Lee's (1998) run. Nothing in it is random."""

import numpy as np

from tests.experiments.claims import plots
from tests.experiments.plan import percent
from tests.experiments.published import boosted_letters


def measure(plan):
    model, train, test = boosted_letters(plan)
    prefixes = (model.first(count) for count in (5, 20, 100))
    margins = {len(each.rounds): each.margins(train.features, train.labels) for each in prefixes}
    return {"training": model.staged_errors(train), "test": model.staged_errors(test)}, margins


def draw(results):
    errors, margins = results
    figure, (left, right) = plots.panels(2)
    for label, values in errors.items():
        plots.band(left, 100 * np.array([values]), label)
    left.set(title="letter, trees", ylabel="error, %")
    left.legend(frameon=False)
    plots.cumulative(right, margins)
    return figure


def rows(results):
    for rounds, margins in results[1].items():
        yield {
            "Rounds": rounds,
            "Least margin": f"{margins.min():.2f}",
            "Margins of 0.5 or less, %": percent((margins <= 0.5).mean()),
        }
