package fathom.tla.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import fathom.tla.value.symmetry.Permutation;
import fathom.tla.value.symmetry.PermutedHashes;
import fathom.tla.value.symmetry.Symmetry;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ValueLawsTest {
  @Property(seed = "1", tries = 2000)
  void representationDoesNotMatter(
      @ForAll @IntRange(max = 1295) int type, @ForAll long content, @ForAll long form) {
    Value a = Samples.of(type, content, form);
    Value b = Samples.of(type, content, form + 1);
    assertThat(ValueOrder.compare(a, b)).isZero();
    assertThat(List.of(a.high(), a.low())).isEqualTo(List.of(b.high(), b.low()));
    assertThat(JsonText.itf(a)).isEqualTo(JsonText.itf(b));
  }

  @Property(seed = "2", tries = 2000)
  void orderEqualityAndHashesAgree(@ForAll @IntRange(max = 1295) int type, @ForAll long seed) {
    Value a = Samples.of(type, seed, 1);
    Value b = Samples.of(type, seed * 31 + 7, 2);
    int order = Integer.signum(ValueOrder.compare(a, b));
    assertThat(Integer.signum(ValueOrder.compare(b, a))).isEqualTo(-order);
    boolean isSame = JsonText.itf(a).equals(JsonText.itf(b));
    assertThat(
            List.of(order == 0, ValueOrder.equal(a, b), a.high() == b.high(), a.low() == b.low()))
        .containsOnly(isSame);
    assertThat(Integer.signum(ValueOrder.compare(a, b))).as("once hashed").isEqualTo(order);
  }

  @Property(seed = "3", tries = 300)
  void orderIsTransitive(@ForAll @IntRange(max = 1295) int type, @ForAll long seed) {
    Random random = new Random(seed);
    Value[] values = new Value[8];
    Arrays.setAll(values, i -> Samples.of(type, random.nextLong(), i));
    Arrays.sort(values, ValueOrder::compare);
    for (int i = 0; i < values.length; i++) {
      for (int j = i + 1; j < values.length; j++) {
        assertThat(ValueOrder.compare(values[i], values[j])).isNotPositive();
      }
    }
  }

  @Property(seed = "4", tries = 100)
  void symbolicSetsListInOrder(@ForAll @IntRange(max = 5) int size) {
    SetValue base = new Interval(1, size);
    for (SetValue set : List.of(new PowerSet(base), new FunctionSet(base, new Interval(0, 2)))) {
      Value[] listed = set.explicit().elements;
      assertThat(listed).hasSize(set.size()).allMatch(set::contains);
      assertThat(FiniteSet.of(listed.clone()).elements).containsExactly(listed);
    }
  }

  @Property(seed = "5", tries = 1000)
  void permutedHashesAreThoseOfPermutedValues(
      @ForAll @IntRange(max = 1295) int type, @ForAll long seed) {
    List<Permutation> group =
        Symmetry.generatedBy(FiniteSet.of(swap("p", "q"), swap("q", "r"))).members();
    assertThat(group).hasSize(6);
    Value value = Samples.of(type, seed, seed);
    long[] hashes = new PermutedHashes(group).of(value);
    for (int i = 0; i < group.size(); i++) {
      Value image = group.get(i).apply(value);
      assertThat(List.of(hashes[2 * i], hashes[2 * i + 1]))
          .isEqualTo(List.of(image.high(), image.low()));
    }
  }

  @Example
  void aSetThatGrowsHashesAsOneMadeAtOnce() {
    SetValue grown = new Interval(1, 9).explicit();
    grown.high();
    assertThat(Sets.cup(grown, FiniteSet.of(IntValue.of(10)))).isEqualTo(new Interval(1, 10));
  }

  @Example
  void nestedSumsDoNotCancel() {
    Value a = FiniteSet.of(set(1, 2), set(3, 4));
    Value b = FiniteSet.of(set(1, 3), set(2, 4));
    assertThat(a.high()).isNotEqualTo(b.high());
    assertThat(a.low()).isNotEqualTo(b.low());
    assertThat(FunctionValue.tuple(set(1), set(2)))
        .isNotEqualTo(FunctionValue.tuple(set(2), set(1)));
    assertThat((Value) FiniteSet.EMPTY).isNotEqualTo(FunctionValue.EMPTY);
  }

  @Example
  void hashesDoNotDependOnRanks() {
    Value ranked = Samples.NAMES.string("alpha");
    assertThat(new Names(List.of()).string("alpha")).isEqualTo(ranked);
    assertThat((Value) Samples.NAMES.modelValue("alpha")).isNotEqualTo(ranked);
  }

  @Example
  void onlyModelValuesCompareWithOtherKinds() {
    assertThat(ValueOrder.equal(Samples.NAMES.modelValue("p"), IntValue.of(1))).isFalse();
    assertThatThrownBy(() -> ValueOrder.equal(Samples.NAMES.string("p"), IntValue.of(1)))
        .hasMessage("cannot compare \"p\" with 1");
  }

  private static Value set(int... numbers) {
    return FiniteSet.of(Arrays.stream(numbers).mapToObj(IntValue::of).toArray(Value[]::new));
  }

  private static Value swap(String first, String second) {
    Value a = Samples.NAMES.modelValue(first);
    Value b = Samples.NAMES.modelValue(second);
    return FunctionValue.of(Map.of(a, b, b, a));
  }
}
