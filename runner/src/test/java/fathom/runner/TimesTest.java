package fathom.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimesTest {
  @ParameterizedTest
  @CsvSource({
    "90s,90000",
    "250ms,250",
    "1.5h,5400000",
    "1h30m,5400000",
    "2D,172800000",
    "5 m,300000"
  })
  void readsATime(String text, long millis) throws Exception {
    assertThat(Times.parse("--max-time", text)).hasMillis(millis);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "90", "0s", "-1s", "5x", "1h30", "999999999d", "s", "1e9s"})
  void refusesWhatIsNoTime(String text) {
    assertThatThrownBy(() -> Times.parse("--max-time", text))
        .hasMessageContainingAll("--max-time", "'" + text + "'");
  }
}
