package fathom.tla.analysis;

import fathom.model.Model;
import fathom.model.input.CheckRequests;
import fathom.model.input.Inputs;
import fathom.model.input.JavaCode;
import fathom.model.input.Sources;
import fathom.tla.TlaModels;
import fathom.tla.parse.ReusedParser;
import fathom.tla.syntax.Spec;
import java.util.List;
import java.util.Map;

/** Analyses specs that are given as text. */
final class Proofs {
  private static final ReusedParser PARSER = ReusedParser.isolated();

  private Proofs() {}

  /** The body starts at line 2 of {@code M.tla}. It may instantiate {@code Part}. */
  static List<String> obstacles(String body, String part, String config) {
    return compile(body, part, config, CheckRequests.NONE).proveReductions();
  }

  static Model compile(String body, String part, String config, CheckRequests requests) {
    Spec spec = parse(body, part, config, requests);
    return TlaModels.compile(spec, new TlaModels.Settings(0, true, line -> {}));
  }

  static Spec parse(String body, String part, String config, CheckRequests requests) {
    Map<String, String> modules = Map.of("M", module("M", body), "Part", module("Part", part));
    return PARSER.parse(
        new Sources(
            "M",
            modules,
            "M.cfg",
            config,
            List.of(),
            List.of(),
            List.of(),
            JavaCode.NONE,
            requests,
            Inputs.NONE));
  }

  private static String module(String name, String body) {
    return "---- MODULE %s ---- EXTENDS Integers, Sequences, FiniteSets, TLC\n%s\n====\n"
        .formatted(name, body);
  }
}
