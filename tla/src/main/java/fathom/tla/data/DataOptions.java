package fathom.tla.data;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user lets a spec see and touch.
 *
 * @param variables those that were passed
 * @param set the names of all variables in the user's environment
 * @param paths the files and directories that may be read, beside the spec's directory
 * @param outputDirectory where the spec may write
 */
public record DataOptions(
    Map<String, String> variables,
    Set<String> set,
    List<Path> paths,
    @Nullable Path outputDirectory,
    boolean depthFirst) {

  /**
   * Returns the variables of some settings, each {@code NAME=VALUE} or a name in the environment.
   *
   * @throws IllegalArgumentException with a message for the user
   */
  public static Map<String, String> variables(
      List<String> settings, Map<String, String> environment) {
    Map<String, String> variables = new HashMap<>();
    for (String setting : settings) {
      String[] parts = setting.split("=", 2);
      String value = parts.length == 2 ? parts[1] : environment.get(setting);
      if (parts[0].isEmpty()) {
        throw new IllegalArgumentException("the variable in '" + setting + "' has no name");
      } else if (value == null) {
        throw new IllegalArgumentException(
            "the variable " + setting + " is not set, so it needs a value");
      }
      variables.put(parts[0], value);
    }
    return variables;
  }

  /** Returns the same options with one more variable. */
  public DataOptions with(String name, String value) {
    Map<String, String> more = new HashMap<>(variables);
    more.put(name, value);
    return new DataOptions(more, set, paths, outputDirectory, depthFirst);
  }
}
