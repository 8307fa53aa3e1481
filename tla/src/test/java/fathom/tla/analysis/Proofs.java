package fathom.tla.analysis;

import fathom.model.input.Sources;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tries to prove the reductions of specs that are given as text. */
final class Proofs {
  private static final ReusedParser PARSER = ReusedParser.isolated();

  private Proofs() {}

  /** The body starts at line 2 of {@code M.tla}. It may instantiate {@code Part}. */
  static List<String> obstacles(String body, String part, String config) {
    Map<String, String> modules = new HashMap<>();
    modules.put("M", module("M", body));
    modules.put("Part", module("Part", part));
    Sources sources = new Sources("M", modules, "M.cfg", config, List.of(), List.of());
    return TlaModels.compile(PARSER.parse(sources), new TlaModels.Settings(0, true, line -> {}))
        .proveReductions();
  }

  private static String module(String name, String body) {
    return "---- MODULE %s ---- EXTENDS Integers, Sequences, FiniteSets, TLC\n%s\n====\n"
        .formatted(name, body);
  }
}
