"""Draws an array of indices into a table of colours."""

import base64

import numpy as np
from PySide6.QtCore import Q_ARG, QBuffer, QByteArray, QMetaObject, QRectF
from PySide6.QtGui import QImage, QPaintEngine, QPainter

from workbench.project.raster import Bytes

_SVG = (
    b'<svg viewBox="0 0 1 1" xmlns:xlink="http://www.w3.org/1999/xlink">'
    b'<image width="1" height="1" preserveAspectRatio="none" image-rendering="optimizeSpeed" '
    b'xlink:href="data:image/png;base64,%b"/></svg>'
)


def draw_indexed(painter: QPainter, rect: QRectF, indices: Bytes, table: list[int]) -> None:
    indices = np.ascontiguousarray(indices)
    height, width = indices.shape
    image = QImage(indices.data, width, height, width, QImage.Format.Format_Indexed8)
    image.setColorTable(table)
    if painter.paintEngine().type() in (QPaintEngine.Type.Pdf, QPaintEngine.Type.SVG):
        _embed(painter, rect, image)
    else:
        painter.drawImage(rect, image.convertToFormat(QImage.Format.Format_ARGB32_Premultiplied))


def _embed(painter: QPainter, rect: QRectF, image: QImage) -> None:
    """`drawImage` would hold the GIL while it compresses, and freeze the window. An invoked slot does not."""
    from PySide6.QtSvg import QSvgRenderer

    stored, renderer = QBuffer(), QSvgRenderer()
    image.save(stored, "PNG", 100)  # type: ignore[call-overload]
    drawing = QByteArray(_SVG % base64.b64encode(stored.data().data()))
    QMetaObject.invokeMethod(renderer, "load", Q_ARG(QByteArray, drawing))
    QMetaObject.invokeMethod(renderer, "render", Q_ARG("QPainter*", painter), Q_ARG(QRectF, rect))
