package fathom.tla.analysis.flow;

import fathom.tla.analysis.shape.Shape;

/** The values of an expression, and how it can fail. */
record Evaluated(Shape value, Failure failure) {
  boolean isSameAs(Evaluated other) {
    return value.equals(other.value) && failure.isSameAs(other.failure);
  }
}
