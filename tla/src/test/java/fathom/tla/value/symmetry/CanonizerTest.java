package fathom.tla.value.symmetry;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.tla.value.FiniteSet;
import fathom.tla.value.FunctionValue;
import fathom.tla.value.Hashes;
import fathom.tla.value.IntValue;
import fathom.tla.value.Names;
import fathom.tla.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the canonizers against building each permuted bag. */
class CanonizerTest {
  private static final Names NAMES = new Names(List.of("a", "b", "c", "d", "e", "f", "g"));
  private static final Value[] ATOMS =
      IntStream.range(0, 7).mapToObj(NAMES::modelValue).toArray(Value[]::new);

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({"5, 5, 300", "6, 6, 100", "7, 7, 25", "3, 6, 300", "3, 7, 200", "2, 7, 100"})
  void bagsHaveOneHashExactlyIfTheyAreSymmetric(int firstClass, int atoms, int bags) {
    Symmetry group = Symmetry.ofClasses(List.of(atoms(0, firstClass), atoms(firstClass, atoms)));
    List<Canonizer<?>> canonizers =
        List.of(new RefiningCanonizer(group.classes()), new ListingCanonizer(group.members()));
    compare(group, atoms, bags, canonizers);
  }

  @Test
  void aGroupOfRotationsMergesNothingElse() {
    Value[] next = IntStream.range(0, 5).mapToObj(i -> ATOMS[(i + 1) % 5]).toArray(Value[]::new);
    Symmetry group = Symmetry.generatedBy(FiniteSet.of(FunctionValue.of(atoms(0, 5), next)));
    assertThat(group.members()).hasSize(5);
    compare(group, 5, 300, List.of(group.newCanonizer()));
  }

  private void compare(Symmetry group, int atoms, int bags, List<Canonizer<?>> canonizers) {
    List<Permutation> members = group.members();
    Map<List<Object>, Long> orbitOfHash = new HashMap<>();
    Map<List<Object>, List<Object>> hashOfOrbit = new HashMap<>();
    for (int i = 0; i < bags; i++) {
      List<Value> bag = bag(atoms);
      long orbit = members.stream().mapToLong(p -> sum(apply(p, bag))).min().orElseThrow();
      for (Canonizer<?> canonizer : canonizers) {
        for (int copy = 0; copy < 3; copy++) {
          List<Value> image = apply(members.get(random.nextInt(members.size())), bag);
          List<Object> hash = hash(canonizer, image);
          assertThat(orbitOfHash.computeIfAbsent(hash, key -> orbit))
              .as("%s", bag)
              .isEqualTo(orbit);
          assertThat(hashOfOrbit.computeIfAbsent(List.of(canonizer, orbit), key -> hash))
              .as("%s", bag)
              .isEqualTo(hash);
        }
      }
    }
    assertThat(hashOfOrbit.size() / canonizers.size()).isBetween(bags / 3, bags);
  }

  /**
   * Most bags are one or two permutations drawn as graphs. All atoms then look alike, so only the
   * search among ties can tell two triangles from a hexagon.
   */
  private List<Value> bag(int atoms) {
    List<Value> bag = new ArrayList<>();
    boolean isDirected = random.nextBoolean();
    for (int layers = random.nextInt(3); layers > 0; layers--) {
      List<Value> images = new ArrayList<>(List.of(ATOMS).subList(0, atoms));
      Collections.shuffle(images, random);
      Value label = IntValue.of(random.nextInt(2));
      for (int i = 0; i < atoms; i++) {
        Value[] ends = {ATOMS[i], images.get(i)};
        Value edge = isDirected ? FunctionValue.tuple(ends) : FiniteSet.of(ends);
        bag.add(FunctionValue.tuple(label, edge));
      }
    }
    for (int extra = bag.isEmpty() || random.nextInt(4) == 0 ? 1 + random.nextInt(4) : 0;
        extra > 0;
        extra--) {
      Value[] some = random.ints(3, 0, atoms).mapToObj(i -> ATOMS[i]).toArray(Value[]::new);
      bag.add(
          switch (random.nextInt(4)) {
            case 0 -> some[0];
            case 1 -> FunctionValue.tuple(some[0], some[1]);
            case 2 -> FiniteSet.of(some);
            default -> FunctionValue.of(Map.of(some[0], FiniteSet.of(some[1], some[2])));
          });
    }
    return bag;
  }

  /** Hashes a bag of which a part is in the canonizer, and the rest replaces something else. */
  private <T> List<Object> hash(Canonizer<T> canonizer, List<Value> bag) {
    int cut = random.nextInt(bag.size() + 1);
    T nothing = canonizer.prepare(List.of());
    T other = canonizer.prepare(List.of(FunctionValue.tuple(ATOMS[0], ATOMS[1]), ATOMS[2]));
    canonizer.clear();
    canonizer.replace(nothing, other);
    canonizer.replace(nothing, canonizer.prepare(bag.subList(0, cut)));
    canonizer.hash(List.of(other, canonizer.prepare(bag.subList(cut, bag.size()))));
    return List.of(canonizer, canonizer.high, canonizer.low);
  }

  private static List<Value> apply(Permutation permutation, List<Value> bag) {
    return List.of(permutation.applyAll(bag.toArray(Value[]::new)));
  }

  private static long sum(List<Value> bag) {
    return bag.stream().mapToLong(value -> Hashes.highTerm(7, value.high())).sum();
  }

  private static FiniteSet atoms(int from, int to) {
    return FiniteSet.of(Arrays.copyOfRange(ATOMS, from, to));
  }
}
