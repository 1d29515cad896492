"""A network layer's matrix product. At these sizes it is about twice as fast as BLAS, as the weights are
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
        for panel in range(len(weights)):
            done = _tile(inputs, weights[panel], start, out, row, panel * LANES)
        row += done


def _tile_code(_: Any, inputs: Any, weights: Any, start: Any, out: Any, row: Any, column: Any) -> Any:
    """Fills LANES columns of as many rows as the registers hold, and returns that number of rows."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        height = 12 if "+avx512f" in context.codegen().magic_tuple()[2] else 6
        inputs, weights, start, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments, strict=False)
        )
        first, column = arguments[4:]
        vector, index = ir.VectorType(ir.FloatType(), LANES), first.type

        def row_of(array: Any, row: Any, offset: Any) -> Any:
            """Rows past the end stand for the last one, which is then worked out more than once."""
            rows, columns = cgutils.unpack_tuple(builder, array.shape)
            row = builder.select(builder.icmp_signed("<", row, rows), row, builder.sub(rows, index(1)))
            return builder.gep(array.data, [builder.add(builder.mul(row, columns), offset)])

        def lanes(pointer: Any) -> Any:
            return builder.bitcast(pointer, vector.as_pointer())

        rows = [builder.add(first, index(each)) for each in range(height)]
        sources = [row_of(inputs, row, index(0)) for row in rows]
        starts = [builder.load(lanes(row_of(start, row, column)), align=4) for row in rows]
        sums = [cgutils.alloca_once_value(builder, each) for each in starts]
        everywhere = ir.VectorType(ir.IntType(32), LANES)(None)
        with cgutils.for_range(builder, builder.extract_value(weights.shape, 0)) as loop:
            factors = builder.load(builder.gep(lanes(weights.data), [loop.index]), align=4)
            for source, total in zip(sources, sums, strict=True):
                value = builder.load(builder.gep(source, [loop.index]))
                value = builder.insert_element(vector(None), value, index(0))
                product = builder.fmul(
                    builder.shuffle_vector(value, value, everywhere), factors, flags=["contract"]
                )
                builder.store(builder.fadd(builder.load(total), product, flags=["contract"]), total)
        for row, total in zip(rows, sums, strict=True):
            builder.store(builder.load(total), lanes(row_of(out, row, column)), align=4)
        return index(height)

    return numba.intp(inputs, weights, start, out, numba.intp, numba.intp), generate


_tile: Any = intrinsic(_tile_code)
