package fathom.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Fathom, through the launcher that its users run. */
record FathomChecker(Path launcher, List<String> options) implements Checker {
  static final String RESULT = "result.json";

  @Override
  public Measurement.Side side() {
    return Measurement.Side.FATHOM;
  }

  String setup() {
    return String.join(" ", options);
  }

  @Override
  public List<String> prepare(Workload workload, Path scratch)
      throws IOException, InterruptedException {
    return prepare("check", workload, scratch);
  }

  /** Does so for {@code check} or {@code simulate}. */
  List<String> prepare(String verb, Workload workload, Path scratch)
      throws IOException, InterruptedException {
    // The launcher builds after a change, and trains for --nodes. Neither must be timed.
    List<String> warmUp = new ArrayList<>(List.of(launcher.toString(), "check", "--help"));
    warmUp.addAll(options);
    new ProcessBuilder(warmUp)
        .redirectOutput(ProcessBuilder.Redirect.DISCARD)
        .redirectError(ProcessBuilder.Redirect.INHERIT)
        .start()
        .waitFor();
    List<String> command =
        new ArrayList<>(List.of(launcher.toString(), verb, workload.spec().toString()));
    command.addAll(List.of("--config", workload.config().toString()));
    command.addAll(List.of("--json", scratch.resolve(RESULT).toString()));
    command.addAll(List.of("--dir", scratch.resolve(DATA).toString()));
    workload.libs().forEach(lib -> command.addAll(List.of("--lib", lib.toString())));
    if (!options.contains("--checkpoint-every")) {
      // TLC runs without checkpoints too.
      command.addAll(List.of("--checkpoint-every", "1000h"));
    }
    command.addAll(options);
    return command;
  }

  @Override
  public Findings findings(Path scratch, Path log) throws IOException {
    if (!Files.exists(scratch.resolve(RESULT))) {
      return new Findings(setup(), Counts.NONE, 0);
    }
    JsonNode result = new ObjectMapper().readTree(scratch.resolve(RESULT).toFile());
    return new Findings(
        setup(),
        new Counts(
            result.path("distinct").asLong(),
            result.path("generated").asLong(),
            result.path("depth").asLong()),
        result.path("statistics").path("wireBytes").asLong());
  }
}
