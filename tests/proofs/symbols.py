"""Real numbers as z3 symbols, which the shipped arithmetic can compute with and branch on."""

import math
import operator
from fractions import Fraction

import z3
from attrs import frozen

# A limit on the solver's own count of work, so that a slow machine gives the same verdict.
EFFORT = 20_000_000


class ProofError(AssertionError):
    """The solver did not confirm what a proof needs."""


class World:
    """The premises of one proof, and the solver that reasons from them."""

    def __init__(self):
        self.premises = []
        self.proved = 0

    def real(self, name):
        return Symbol(self, z3.FreshReal(name))

    def positive(self, name):
        symbol = self.real(name)
        self.assume(symbol > 0)
        return symbol

    def assume(self, *conditions):
        self.premises += [condition.formula for condition in conditions]

    def prove(self, claim, *, wrong):
        """The premises can hold, they entail `claim`, and they leave `wrong` a counter-example."""
        if self._model() is None:
            raise ProofError("the premises contradict each other")
        self.require(claim, "the claim is false")
        if self._model(~wrong) is None:
            raise ProofError("the wrong variant is true as well")
        self.proved += 1

    def require(self, condition, complaint):
        if (model := self._model(~condition)) is not None:
            raise ProofError(f"{complaint} at {model}")

    def decide(self, condition):
        """Which way an `if` goes. The premises must settle it, so that no branch is skipped."""
        if self._model(condition) is None:
            return False
        self.require(condition, "the premises leave a branch open")
        return True

    def _model(self, *conditions):
        solver = z3.Tactic("qfnra-nlsat").solver()
        solver.set(rlimit=EFFORT)
        solver.add(*self.premises, *(condition.formula for condition in conditions))
        verdict = solver.check()
        if verdict == z3.unknown:
            raise ProofError(f"the solver gave up: {solver.reason_unknown()}")
        return solver.model() if verdict == z3.sat else None


@frozen(eq=False)
class Condition:
    """A statement about symbols. Combine with `&`, `|`, `~`, `implies` and `iff`."""

    world: World
    formula: z3.BoolRef

    def __bool__(self):
        return self.world.decide(self)

    def __invert__(self):
        return Condition(self.world, z3.Not(self.formula))

    def __and__(self, other):
        return Condition(self.world, z3.And(self.formula, other.formula))

    def __or__(self, other):
        return ~(~self & ~other)

    def implies(self, other):
        return ~self | other

    def iff(self, other):
        return self.implies(other) & other.implies(self)


def _term(number):
    return number.term if isinstance(number, Symbol) else z3.RealVal(Fraction(number))


def _arithmetic(apply):
    return lambda self, other: Symbol(self.world, apply(self.term, _term(other)))


def _comparison(apply):
    return lambda self, other: Condition(self.world, apply(self.term, _term(other)))


@frozen(eq=False)
class Symbol:
    """A real number. Dividing by it, or taking its root, first proves that this is defined."""

    world: World
    term: z3.ArithRef

    __add__ = __radd__ = _arithmetic(operator.add)
    __mul__ = __rmul__ = _arithmetic(operator.mul)
    __sub__ = _arithmetic(operator.sub)
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)

    def __neg__(self):
        return -1 * self

    def __rsub__(self, other):
        return -self + other

    def __truediv__(self, other):
        return self * (1 / (other if isinstance(other, Symbol) else Fraction(other)))

    def __rtruediv__(self, other):
        self.world.require(self != 0, "division by zero")
        return Symbol(self.world, _term(other) / self.term)


@frozen(eq=False)
class Logarithm:
    """`multiple` times ln(`of`). The solver knows no logarithms, so only `exp` can open one."""

    of: Symbol
    multiple: float = 1.0

    def __mul__(self, factor):
        return Logarithm(self.of, self.multiple * factor)

    __rmul__ = __mul__

    def __truediv__(self, divisor):
        return self * (1 / divisor)

    def __neg__(self):
        return self * -1


def log(number):
    number.world.require(number > 0, "logarithm of a number that is not positive")
    return Logarithm(number)


def exp(logarithm):
    return power(logarithm.of, logarithm.multiple)


def sqrt(number):
    """A fresh variable, pinned down by its sign and its square."""
    number.world.require(number >= 0, "root of a negative number")
    root = number.world.real("root")
    number.world.assume(root >= 0, root * root == number)
    return root


def power(base, exponent):
    """Exact for a multiple of 1/2. Of a symbolic power, all that is kept is that it is positive."""
    if isinstance(exponent, Symbol):
        base.world.require(base > 0, "power of a number that is not positive")
        return base.world.positive("power")
    if exponent < 0:
        return 1 / power(base, -exponent)
    if exponent % 0.5:
        raise ProofError(f"no stand-in for the power {exponent}")
    whole = product(*[base] * int(exponent))
    return whole * sqrt(base) if exponent % 1 else whole


def product(*factors):
    return math.prod(factors)
