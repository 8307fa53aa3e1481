package fathom.tla.data;

import java.util.Collection;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where a spec's files and variables come from: the user's machine, or a job. */
public interface DataSource {
  /** The most that all the files of a job may hold. */
  int MAX_BYTES = 1 << 30;

  Map<String, String> variables();

  /**
   * Says that the spec asks for variables of these names, or may.
   *
   * @throws fathom.model.SpecException if one is set for the user, but was not passed
   */
  default void requirePassed(Collection<String> names) {}

  /** Says that the spec computes the name of a file during the search. */
  default void expectAnyFile() {}

  /**
   * Returns a file's content, or null if there is no such file.
   *
   * @throws fathom.tla.value.EvalError if the spec may not read it
   */
  byte @Nullable [] read(String path);
}
