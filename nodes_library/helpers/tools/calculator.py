"""Arithmetic without `eval`."""

import ast
import math
import operator
from collections.abc import Callable
from typing import Any

from langchain_core.tools import ToolException


def calculate(expression: str) -> str:
    """Work out arithmetic such as (2 + 3) * 4 ** 2.

    It knows sqrt, log, exp, sin, cos, tan, abs, round, min, max, pi and e.
    """
    operations: dict[object, Callable[..., Any]] = {
        ast.Add: operator.add,
        ast.Sub: operator.sub,
        ast.Mult: operator.mul,
        ast.Div: operator.truediv,
        ast.FloorDiv: operator.floordiv,
        ast.Mod: operator.mod,
        ast.Pow: operator.pow,
        ast.USub: operator.neg,
        ast.UAdd: operator.pos,
        **{name: getattr(math, name) for name in ("sqrt", "log", "exp", "sin", "cos", "tan")},
        "abs": abs,
        "round": round,
        "min": min,
        "max": max,
    }

    def value(node: ast.expr) -> Any:
        match node:
            case ast.Constant(int() | float() as number):
                return number
            case ast.Name("pi" | "e" as name):
                return getattr(math, name)
            case ast.UnaryOp(sign, operand) if type(sign) in operations:
                return operations[type(sign)](value(operand))
            case ast.BinOp(left, sign, right) if type(sign) in operations:
                a, b = value(left), value(right)
                if isinstance(sign, ast.Pow) and abs(a) > 1 and b * math.log10(abs(a)) > 1000:
                    raise OverflowError("the result is too large")
                return operations[type(sign)](a, b)
            case ast.Call(ast.Name(name), arguments, []) if name in operations:
                numbers = [value(argument) for argument in arguments]
                if name == "round" and any(abs(digits) > 1000 for digits in numbers[1:]):
                    raise OverflowError("that is too many digits")
                return operations[name](*numbers)
        raise ValueError(f"{ast.unparse(node)} is not arithmetic")

    if len(expression) > 1000:
        raise ToolException("Error: the expression is longer than 1000 characters.")
    written = expression.strip().replace("^", "**").replace("×", "*").replace("÷", "/")
    try:
        result = value(ast.parse(written, mode="eval").body)
        return f"{result:.15g}" if isinstance(result, float) else str(result)
    except (SyntaxError, ValueError, TypeError, ArithmeticError, RecursionError) as error:
        raise ToolException(f"Error: {error}.") from None
