"""What a chart writes on and around its plot."""

from dataclasses import replace

import pytest
from PySide6.QtGui import QPainter

from workbench.ui.inspector.chart import Axis, Chart
from workbench.ui.inspector.plot import ChartPlot

CHART = Chart("Title", Axis("Time (s)", (-0.1, 0.1)), Axis("Rise (nats per sample)", (0, 20)))


@pytest.fixture
def written(qtbot, monkeypatch):
    def written(chart, height=300):
        texts, plot = [], ChartPlot()
        monkeypatch.setattr(QPainter, "drawText", lambda *arguments: texts.append(arguments[-1]))
        qtbot.addWidget(plot)
        plot.resize(320, height)
        plot.present(chart)
        plot.grab()
        return texts

    return written


def test_an_axis_has_one_number_of_decimals(written):
    assert {"−0.10", "−0.05", "0.00", "0.10", "0", "20"} <= set(written(CHART))


def test_a_title_that_would_be_cut_off_goes_without_its_unit(written):
    assert "Rise (nats per sample)" in written(CHART) and "Rise" in written(CHART, 110)


def test_an_empty_chart_has_its_excuse_and_no_axes(written):
    assert written(replace(CHART, excuse="There is no pitch here.")) == ["There is no pitch here."]


def test_long_numbers_neither_touch_nor_are_cut_off(written):
    texts = written(replace(CHART, x=Axis("Time (s)", (17199.6, 17199.625))))
    assert [each for each in texts if each.startswith("17199")] == ["17199.60", "17199.61", "17199.62"]
    texts = written(replace(CHART, x=Axis("Time (s)", (17199.5, 17199.7))))
    assert "17199.60" in texts and "17199.70" not in texts
