package fathom.coordinator.sharing;

import static org.assertj.core.api.Assertions.assertThat;

import fathom.coordinator.sharing.Allocation.Claim;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The laws of the rule, on seeded random claims. */
class AllocationTest {
  private static final int SEEDS = 1500;

  private record Case(int workers, List<Claim> claims, Map<String, Integer> shares) {
    static Case of(int seed) {
      var random = new Random(seed * 0x9E3779B97F4A7C15L);
      List<Claim> claims = new ArrayList<>();
      for (int i = random.nextInt(9); i > 0; i--) {
        int most = random.nextBoolean() ? Integer.MAX_VALUE : random.nextInt(5);
        claims.add(
            new Claim(
                "job" + i,
                "user" + random.nextInt(3),
                random.nextInt(5) / 3,
                most,
                random.nextInt(4)));
      }
      int workers = random.nextInt(14);
      return new Case(workers, claims, Allocation.divide(workers, claims));
    }

    int share(Claim claim) {
      return shares.get(claim.job());
    }

    long ofOwner(Claim claim, ToIntFunction<Claim> value) {
      return claims.stream()
          .filter(it -> it.owner().equals(claim.owner()) && it.priority() == claim.priority())
          .mapToLong(value::applyAsInt)
          .sum();
    }

    List<Claim> wanting() {
      return claims.stream().filter(it -> share(it) < it.most()).toList();
    }

    List<Claim> carriedOut() {
      return claims.stream()
          .map(it -> new Claim(it.job(), it.owner(), it.priority(), it.most(), share(it)))
          .toList();
    }
  }

  private static List<Case> cases() {
    return IntStream.range(0, SEEDS).mapToObj(Case::of).toList();
  }

  @Test
  void noWorkerIsGivenTwiceOrIdleWhileAJobWantsIt() {
    for (Case it : cases()) {
      long wanted = it.claims().stream().mapToLong(Claim::most).sum();
      assertThat(it.claims().stream().mapToLong(it::share).sum())
          .as("%s", it)
          .isEqualTo(Math.min(wanted, it.workers()));
      assertThat(it.claims()).allMatch(claim -> it.share(claim) <= claim.most());
    }
  }

  @Test
  void aJobThatWantsMoreIsBehindOnlyHigherPrioritiesAndFairShares() {
    for (Case it : cases()) {
      for (Claim wanting : it.wanting()) {
        for (Claim other : it.claims()) {
          if (other.priority() < wanting.priority()) {
            assertThat(it.share(other)).as("%s", it).isZero();
          } else if (other.priority() == wanting.priority()) {
            long lead =
                other.owner().equals(wanting.owner())
                    ? it.share(other) - it.share(wanting)
                    : it.ofOwner(other, it::share) - it.ofOwner(wanting, it::share);
            assertThat(lead).as("%s", it).isLessThanOrEqualTo(1);
          }
        }
      }
    }
  }

  @Test
  void dividingAgainMovesNothingInWhateverOrder() {
    for (Case it : cases()) {
      List<Claim> claims = new ArrayList<>(it.carriedOut());
      Collections.shuffle(claims, new Random(it.workers()));
      assertThat(Allocation.divide(it.workers(), claims)).as("%s", it).isEqualTo(it.shares());
    }
  }

  @Test
  void aNewWorkerTakesNoneFromAnyJob() {
    for (Case it : cases()) {
      Map<String, Integer> next = Allocation.divide(it.workers() + 1, it.carriedOut());
      assertThat(it.claims())
          .as("%s", it)
          .allMatch(claim -> next.get(claim.job()) >= it.share(claim));
    }
  }

  @Test
  void manyJobsGetAnOwnerNoMoreThanOne() {
    List<Claim> claims = new ArrayList<>();
    IntStream.range(0, 50).forEach(i -> claims.add(new Claim("sweep" + i, "ann", 0, 64, 0)));
    claims.add(new Claim("one", "bob", 0, 64, 0));

    assertThat(Allocation.divide(64, claims)).containsEntry("one", 32);
  }
}
