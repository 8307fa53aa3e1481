package fathom.tla.memo;

import fathom.tla.value.Value;
import java.util.Arrays;

/**
 * What the {@link Memo} runs: a job, or one of its alternatives.
 *
 * @param job a run of parts, which is one part unless there are very many
 * @param path the choices at its forks: see {@link Forks}
 * @param width the product of the numbers of alternatives along the path
 */
record Task(int job, Value[] path, int width) {
  Task(int job) {
    this(job, new Value[0], 1);
  }

  /** Returns the task for one of so many alternatives at the next fork. */
  Task then(Value choice, int alternatives) {
    Value[] longer = Arrays.copyOf(path, path.length + 1);
    longer[path.length] = choice;
    return new Task(job, longer, width * alternatives);
  }
}
