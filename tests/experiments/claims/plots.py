"""What the figures share. A line is the mean over the seeds; a band or whisker is their range."""

import numpy as np
from matplotlib.figure import Figure


def panels(columns, rows=1, **shared):
    figure = Figure(figsize=(9.6, 0.5 + 2.7 * rows), layout="constrained")
    axes = figure.subplots(rows, columns, **shared)
    for each in figure.axes:
        each.spines[["top", "right"]].set_visible(False)
    return figure, axes


def legend(figure):
    handles, labels = figure.axes[0].get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels), frameon=False)
    return figure


def held(values, rounds):
    """A run that stops early keeps its last model."""
    return np.pad(values, (0, rounds - len(values)), mode="edge")


def band(axes, runs, label=None, rounds=None):
    """`runs` is seeds by rounds, which are 1, 2, 3 and so on unless they are given."""
    rounds = rounds or np.arange(1, runs.shape[1] + 1)
    (line,) = axes.plot(rounds, runs.mean(axis=0), label=label, linewidth=1.2)
    axes.fill_between(rounds, runs.min(0), runs.max(0), color=line.get_color(), alpha=0.18, lw=0)
    axes.set(xscale="log", xlabel="round")


def bars(axes, groups):
    """`groups` maps each name to its methods, and each method to its errors, one a seed."""
    methods = next(iter(groups.values()))
    width = 0.8 / len(methods)
    for place, method in enumerate(methods):
        values = 100 * np.array([errors[method] for errors in groups.values()])
        means = values.mean(axis=1)
        whiskers = np.abs([values.min(axis=1), values.max(axis=1)] - means)
        places = np.arange(len(groups)) - 0.4 + (place + 0.5) * width
        drawn = axes.bar(places, means, width, yerr=whiskers, label=method, error_kw={"lw": 0.8})
        axes.bar_label(drawn, fmt="%.0f", fontsize=8)
    axes.margins(y=0.1)
    axes.set_xticks(range(len(groups)), list(groups))


def error_panels(errors, **shared):
    """`errors` maps each panel's title to the groups of its `bars`."""
    figure, row = panels(len(errors), **shared)
    for axes, (title, groups) in zip(row, errors.items(), strict=True):
        bars(axes, groups)
        axes.set_title(title)
    row[0].set_ylabel("test error, %")
    return legend(figure)


def cumulative(axes, margins):
    """`margins` maps a number of rounds to the training rows' margins."""
    for rounds, values in margins.items():
        axes.ecdf(values, label=f"{rounds} rounds")
    axes.set(xlabel="margin", ylabel="share of training rows below")
    axes.legend(frameon=False, loc="upper left")
