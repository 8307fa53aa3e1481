package fathom.tla.query;

import fathom.tla.state.Footprint;
import fathom.tla.state.Query;
import fathom.tla.state.StateVectors;

/** The value of an operator with its arguments. */
final class OperatorQuery extends Query {
  private final ResultTrees results;
  private final ResultTrees.Computation computation;
  private int tree;

  OperatorQuery(ResultTrees results, ResultTrees.Computation computation) {
    super(computation.footprint());
    this.results = results;
    this.computation = computation;
  }

  @Override
  protected int compute() {
    computation.site().used(1L + takeReuses());
    int answer = results.answer(tree, computation, null);
    tree = results.root;
    return answer;
  }

  /** The same in the successor that an action is building, which differs by some changes. */
  static final class AfterChanges extends Query {
    private final OperatorQuery operator;
    private final StateVectors state;
    private final int[] changes;

    AfterChanges(OperatorQuery operator, StateVectors state, int[] changes) {
      super(new Footprint());
      this.operator = operator;
      this.state = state;
      this.changes = changes;
    }

    @Override
    protected int compute() {
      state.prime(changes, 0, changes.length);
      int answer = operator.answer(state);
      footprint.addAsCurrent(operator.footprint);
      return answer;
    }
  }
}
