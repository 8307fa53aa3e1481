package fathom.tla.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Going through a symbolic set gives what listing it would, and a large one stays unlisted. */
class StreamedSetsTest {
  private static final Interval BITS = new Interval(0, 1);

  @Test
  void aPassGivesExactlyTheMembersInOrder() {
    SplittableRandom random = new SplittableRandom(14);
    for (int round = 0; round < 500; round++) {
      SymbolicSet set = randomSet(random);
      List<Value> streamed = all(set.stream());
      assertThat(streamed).isSortedAccordingTo(ValueOrder::compare).doesNotHaveDuplicates();
      assertThat(streamed).allMatch(set::contains).hasSize(set.size());
      assertThat(streamed).isEqualTo(IntStream.range(0, set.size()).mapToObj(set::get).toList());
      FiniteSet listed = FiniteSet.of(streamed.toArray(new Value[0]));
      assertThat(ValuePrinter.canonical(set)).isEqualTo(ValuePrinter.canonical(listed));
    }
  }

  @Test
  void aSetTooLargeToCountCanBeSearched() {
    Interval forty = new Interval(1, 40);
    assertThat(new PowerSet(forty).elements().next(0)).isEqualTo(FiniteSet.EMPTY);
    assertThat(new FunctionSet(forty, BITS).elements().next(0)).isNotNull();
    assertThat(new KSubsetSet(20, forty).elements().next(0)).isEqualTo(new Interval(1, 20));
    assertThat(ValueOrder.equal(new PowerSet(forty), FiniteSet.EMPTY)).isFalse();
    assertThat(Sets.isSubset(new KSubsetSet(20, forty), new PowerSet(forty))).isTrue();
    assertThat(Sets.isSubset(new FunctionSet(forty, BITS), new FunctionSet(forty, forty)))
        .isFalse();
    assertThat(Sets.isSubset(new FunctionSet(forty, BITS), new FunctionSet(forty, InfiniteSet.NAT)))
        .isTrue();
  }

  @Test
  void aLargeUnionOrFilterIsCountedWithoutItsList() {
    SetValue union = Sets.cup(new Interval(1, 600_000), new Interval(500_001, 700_000));
    SetValue filter = Sets.minus(union, FiniteSet.of(IntValue.of(7)));
    assertThat(filter.size()).isEqualTo(699_999);
    assertThat(ValueOrder.equal(union, new Interval(1, 700_000))).isTrue();
    assertThat(((SymbolicSet) union).isListed()).isFalse();
    assertThat(((SymbolicSet) filter).isListed()).isFalse();
  }

  @Test
  void aSparseFilterKeepsItsListOnceItHasBeenGoneThrough() {
    var set = new FilteredSet(new Interval(1, 300_000), v -> Values.asInt(v) < 3, true);
    assertThat(all(set.elements())).hasSize(2);
    assertThat(set.elements()).isEqualTo(new Interval(1, 2).explicit());
  }

  @Test
  void aFilterFailsOnlyAtTheElementThatFails() {
    var set = new FilteredSet(BITS, v -> Values.asInt(v) == 0 || Values.asBoolean(v), true);
    Elements pass = set.elements();
    assertThat(pass.next(0)).isEqualTo(IntValue.of(0));
    assertThatThrownBy(() -> pass.next(1)).isInstanceOf(EvalError.class);
  }

  @Test
  void aLongListOfElementsDropsItsDuplicates() {
    ValueList list = new ValueList(8);
    IntStream.range(0, 1_000_000).forEach(i -> list.addElement(IntValue.of(i % 5)));
    assertThat(list.toArray().length).isLessThan(300_000);
    assertThat(FiniteSet.of(list.toArray())).isEqualTo(new Interval(0, 4));
  }

  @Test
  void aSetWithMoreThanOneFormAndNoListHasNoText() {
    assertThat(ValuePrinter.canonical(new SequenceSet(BITS))).isEqualTo("Seq({0, 1})");
    assertThatThrownBy(() -> ValuePrinter.canonical(Sets.cup(InfiniteSet.NAT, BITS)))
        .hasMessageContaining("cannot be listed");
  }

  private static SymbolicSet randomSet(SplittableRandom random) {
    SetValue a = numbers(random);
    SetValue b = numbers(random);
    return switch (random.nextInt(6)) {
      case 0 -> new PowerSet(a);
      case 1 -> new KSubsetSet(random.nextInt(5), a);
      case 2 -> new FunctionSet(a, b);
      case 3 -> new ProductSet(FunctionValue.tuple(a, new PowerSet(b), numbers(random)));
      case 4 -> new UnionSet(List.of(new PowerSet(a), new KSubsetSet(2, b), new PowerSet(b)));
      default -> new FilteredSet(new PowerSet(a), new PowerSet(b));
    };
  }

  private static SetValue numbers(SplittableRandom random) {
    Interval span = new Interval(random.nextInt(3), random.nextInt(4));
    return switch (random.nextInt(3)) {
      case 0 -> span;
      case 1 -> span.explicit();
      default -> new FilteredSet(span, FiniteSet.of(IntValue.of(random.nextInt(4))));
    };
  }

  private static List<Value> all(Elements pass) {
    List<Value> values = new ArrayList<>();
    for (Value value = pass.next(0); value != null; value = pass.next(values.size())) {
      values.add(value);
    }
    return values;
  }
}
