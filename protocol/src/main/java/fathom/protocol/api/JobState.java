package fathom.protocol.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a job is in its life. */
public enum JobState {
  QUEUED,
  RUNNING,
  /** It is taking the checkpoint at which it will pause. */
  PAUSING,
  /** Its workers are dropping it. */
  CANCELLING,
  PAUSED,
  ENDED;

  @JsonValue
  public String word() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the job has a result, and stays as it is until a user moves it. */
  public boolean isAtRest() {
    return this == PAUSED || this == ENDED;
  }
}
