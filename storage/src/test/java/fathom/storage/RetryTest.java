package fathom.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetryTest {
  @Test
  void repeatsUntilSuccessAndSaysWhichFailuresAreNew() throws InterruptedException {
    List<String> faults = List.of("full", "full", "gone");
    List<Boolean> areNew = new ArrayList<>();
    Retry.Operation<String> operation =
        () -> {
          if (areNew.size() < faults.size()) {
            throw new IOException(faults.get(areNew.size()));
          }
          return "done";
        };

    String result = Retry.every(0, operation, failure -> areNew.add(failure.isNew()));

    assertThat(result).isEqualTo("done");
    assertThat(areNew).containsExactly(true, false, true);
  }

  @Test
  void givesUpWhenTheHandlerThrows() {
    Retry.Operation<String> operation =
        () -> {
          throw new IOException("full");
        };
    Retry.FailureHandler<IOException> handler =
        failure -> {
          if (failure.attempt() == 3) {
            throw failure.cause();
          }
        };

    assertThatThrownBy(() -> Retry.every(0, operation, handler)).hasMessage("full");
  }
}
