"""A matrix product with fixed weights. At our sizes it is about twice as fast as BLAS, as the weights are
laid out once, the sums stay in registers, and the bias or the residual is added on the way."""

from typing import Any, TypeVar

import numpy as np

from workbench.arrays import Doubles, Floats
from workbench.dsp.jit import generated, kernel

Matrix = TypeVar("Matrix", Floats, Doubles)

_VECTOR_BYTES = 64


def panels(weights: Matrix) -> Matrix:
    """(outputs, inputs) as `dense` takes it. Outputs of zero fill the last vector."""
    lanes = _VECTOR_BYTES // weights.itemsize
    padded = np.pad(weights, ((0, -len(weights) % lanes), (0, 0)))
    return np.ascontiguousarray(padded.reshape(-1, lanes, weights.shape[1]).transpose(0, 2, 1))


@kernel
def product(inputs: Matrix, weights: Matrix) -> Matrix:
    """`dense` into a new array, from no start."""
    out = np.empty((len(inputs), len(weights) * weights.shape[2]), inputs.dtype)
    dense(inputs, weights, np.zeros_like(out[:1]), out)
    return out


@kernel
def dense(inputs: Matrix, weights: Matrix, start: Matrix, out: Matrix) -> None:
    """out = start + inputs · weightsᵀ, from the inputs' leading columns. `start` is one row, or `out`."""
    row = 0
    while row < len(out):
        panel = height = 0
        while panel < len(weights):
            height, breadth = _tile(inputs, weights, start, out, row, panel)
            panel += breadth
        row += height


@generated
def _tile(_: Any, inputs: Any, weights: Any, start: Any, out: Any, row: Any, panel: Any) -> Any:
    """Fills as many rows and panels as the registers hold, and returns these two numbers."""
    import numba
    from llvmlite import ir
    from numba.core import cgutils

    number = out.dtype
    width = 8 * _VECTOR_BYTES // number.bitwidth

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        height, breadth = (8, 3) if "+avx512f" in context.codegen().magic_tuple()[2] else (6, 1)
        inputs, weights, start, out = (
            context.make_array(kind)(context, builder, value)
            for kind, value in zip(signature.args[:4], arguments, strict=False)
        )
        vector, index = ir.VectorType(context.get_value_type(number), width), ir.IntType(64)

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
        everywhere = ir.VectorType(ir.IntType(32), width)(None)
        with cgutils.for_range(builder, depth) as loop:
            places = [builder.add(builder.mul(column, depth), loop.index) for column in columns]
            factors = [builder.load(lanes(weights.data, place), align=4) for place in places]
            for source, totals in zip(sources, sums, strict=True):
                value = builder.load(builder.gep(source, [loop.index]))
                value = builder.insert_element(vector(None), value, index(0))
                value = builder.shuffle_vector(value, value, everywhere)
                for factor, total in zip(factors, totals, strict=True):
                    term = builder.fmul(value, factor, flags=["contract"])
                    builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        for step, totals in enumerate(sums):
            for column, total in zip(columns, totals, strict=True):
                builder.store(builder.load(total), lanes(row_of(out, step), column), align=4)
        return context.make_tuple(builder, signature.return_type, [index(height), index(breadth)])

    return numba.types.UniTuple(numba.intp, 2)(inputs, weights, start, out, numba.intp, numba.intp), generate
