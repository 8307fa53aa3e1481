package fathom.tla.query;

import fathom.tla.runtime.QueryCache;
import fathom.tla.state.Contents;
import fathom.tla.state.IntList;
import fathom.tla.state.Query;
import java.util.Arrays;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A quantifier over a flat collection. Its body has a tree for each key, and a mask holds the keys
 * that are passed over in any state, such as the messages of another type. The answer is {@link
 * ResultTrees#FAILED} if the body fails on any key that is present.
 */
final class ElementQuery extends Query {
  /** The keys that counted in the latest answer. */
  final IntList counted = new IntList();

  /** Whether it may read the second state. */
  final boolean readsSecond;

  private final ResultTrees results;
  private final ResultTrees.Computation computation;
  private final Contents contents;

  /** Null if the keys are only to be {@link #counted}. */
  private final QueryCache.@Nullable Fold fold;

  private final int neutral;
  private final IntConsumer grew;
  private int[] trees = new int[0];
  private long[] passedOver = new long[0];

  /**
   * Makes the query.
   *
   * @param grew takes the bytes by which it grows
   */
  ElementQuery(
      ResultTrees results,
      ResultTrees.Computation computation,
      Contents contents,
      QueryCache.@Nullable Fold fold,
      boolean readsSecond,
      IntConsumer grew) {
    super(computation.footprint().add(contents.collection.slot, contents.isSecond));
    this.readsSecond = readsSecond;
    this.results = results;
    this.computation = computation;
    this.contents = contents;
    this.fold = fold;
    this.grew = grew;
    neutral = ResultTrees.ZERO + (fold == QueryCache.Fold.PRODUCT ? 1 : 0);
  }

  @Override
  protected int compute() {
    long[] present = contents.bits;
    if (passedOver.length < present.length) {
      grew.accept((present.length - passedOver.length) * (Long.BYTES + Long.SIZE * Integer.BYTES));
      passedOver = Arrays.copyOf(passedOver, present.length);
      trees = Arrays.copyOf(trees, present.length * Long.SIZE);
    }
    computation.site().used(contents.size() * (1L + takeReuses()));
    counted.size = 0;
    long total = fold == QueryCache.Fold.PRODUCT ? 1 : 0;
    for (int word = 0; word < present.length; word++) {
      for (long rest = present[word] & ~passedOver[word]; rest != 0; rest &= rest - 1) {
        int number = word << 6 | Long.numberOfTrailingZeros(rest);
        int answer = trees[number] < 0 ? -trees[number] : answerFor(number);
        if (answer != neutral) {
          counted.add(number);
          int ways = answer - ResultTrees.ZERO;
          total = fold == QueryCache.Fold.PRODUCT ? total * ways : total + ways;
          if (answer == ResultTrees.FAILED || total > Integer.MAX_VALUE - ResultTrees.ZERO) {
            return ResultTrees.FAILED;
          }
        }
      }
    }
    return ResultTrees.ZERO
        + (int) (fold == null ? 0 : fold == QueryCache.Fold.ANY ? Math.min(total, 1) : total);
  }

  /** Returns what the body gives for a key that is present. */
  private int answerFor(int number) {
    int answer = results.answer(trees[number], computation, contents.collection.key(number).value);
    trees[number] = results.root;
    passedOver[number >>> 6] |= results.root == -neutral ? 1L << number : 0;
    return answer;
  }
}
