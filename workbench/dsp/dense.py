"""A matrix product with fixed weights. At our sizes it is about twice as fast as BLAS, as the weights are
laid out once, the sums stay in registers, and the bias or the residual is added on the way."""

from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

from workbench.arrays import Floats
from workbench.dsp.jit import kernel

LANES = 16


def panels(weights: Floats) -> Floats:
    """(outputs, inputs) as `dense` takes it. The outputs come in whole multiples of LANES."""
    return np.ascontiguousarray(weights.reshape(-1, LANES, weights.shape[1]).transpose(0, 2, 1), np.float32)


@kernel
def dense(inputs: Floats, weights: Floats, start: Floats, out: Floats) -> None:
    """out = start + inputs · weightsᵀ, from the inputs' leading columns. `start` is one row, or `out`."""
    row = 0
    while row < len(out):
        panel = height = 0
        while panel < len(weights):
            height, breadth = _tile(inputs, weights, start, out, row, panel)
            panel += breadth
        row += height


def _tile_code(_: Any, inputs: Any, weights: Any, start: Any, out: Any, row: Any, panel: Any) -> Any:
    """Fills as many rows and panels as the registers hold, and returns these two numbers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        height, breadth = (8, 3) if "+avx512f" in context.codegen().magic_tuple()[2] else (6, 1)
        inputs, weights, start, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments, strict=False)
        )
        vector, index = ir.VectorType(ir.FloatType(), LANES), ir.IntType(64)

        def limited(array: Any, first: Any, step: int) -> Any:
            """Places past the end stand for the last one, which is then worked out more than once."""
            place, count = builder.add(first, index(step)), builder.extract_value(array.shape, 0)
            return builder.select(builder.icmp_signed("<", place, count), place, builder.sub(count, index(1)))

        def row_of(array: Any, step: int) -> Any:
            offset = builder.mul(limited(array, arguments[4], step), builder.extract_value(array.shape, 1))
            return builder.gep(array.data, [offset])

        def lanes(pointer: Any, place: Any) -> Any:
            return builder.gep(builder.bitcast(pointer, vector.as_pointer()), [place])

        depth = builder.extract_value(weights.shape, 1)
        columns = [limited(weights, arguments[5], step) for step in range(breadth)]
        sources = [row_of(inputs, step) for step in range(height)]
        sums = [
            [
                cgutils.alloca_once_value(builder, builder.load(lanes(row_of(start, step), column), align=4))
                for column in columns
            ]
            for step in range(height)
        ]
        everywhere = ir.VectorType(ir.IntType(32), LANES)(None)
        with cgutils.for_range(builder, depth) as loop:
            places = [builder.add(builder.mul(column, depth), loop.index) for column in columns]
            factors = [builder.load(lanes(weights.data, place), align=4) for place in places]
            for source, totals in zip(sources, sums, strict=True):
                value = builder.load(builder.gep(source, [loop.index]))
                value = builder.insert_element(vector(None), value, index(0))
                value = builder.shuffle_vector(value, value, everywhere)
                for factor, total in zip(factors, totals, strict=True):
                    product = builder.fmul(value, factor, flags=["contract"])
                    builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for step, totals in enumerate(sums):
            for column, total in zip(columns, totals, strict=True):
                builder.store(builder.load(total), lanes(row_of(out, step), column), align=4)
        return context.make_tuple(builder, signature.return_type, [index(height), index(breadth)])

    return numba.types.UniTuple(numba.intp, 2)(inputs, weights, start, out, numba.intp, numba.intp), generate


_tile: Any = intrinsic(_tile_code)
