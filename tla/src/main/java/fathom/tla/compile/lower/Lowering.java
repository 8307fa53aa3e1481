package fathom.tla.compile.lower;

import fathom.model.input.Inputs;
import fathom.tla.compile.scope.Resolver;
import fathom.tla.compile.scope.ScopedExpr;
import fathom.tla.compile.scope.TraitAnalysis;
import fathom.tla.data.DataStore;
import fathom.tla.data.PackedData;
import fathom.tla.external.Externals;
import fathom.tla.ir.Ir;
import fathom.tla.ir.IrBuilder;
import fathom.tla.ir.Locals;
import fathom.tla.runtime.SpecRuntime;
import fathom.tla.stdlib.Library;
import fathom.tla.syntax.Spec;
import fathom.tla.syntax.Symbol;
import fathom.tla.value.Names;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/**
 * The entry to the lowering of one spec. Its parts each handle some kinds of expression, and call
 * each other as expressions nest.
 */
public final class Lowering {
  public final Names names;
  public final Library library;
  public final Resolver resolver;
  public final TraitAnalysis analysis;
  public final Locals locals = new Locals();
  final Routines routines = new Routines();
  public final Expressions expressions = new Expressions(this);
  final Builtins builtins = new Builtins(this);
  public final Accesses accesses = new Accesses(this);
  public final Binders binders = new Binders(this);
  final FlatLoops flatLoops = new FlatLoops(this);
  final FunctionPatches patches = new FunctionPatches(this);
  final Calls calls = new Calls(this);
  public final Actions actions = new Actions(this);
  final Applications applications = new Applications(this);
  final OperatorCaching caching;
  final ActionCalls actionCalls = new ActionCalls(this);
  final Guards guards = new Guards(this);
  public final ActionNaming naming;
  final PartialFunctions partialFunctions = new PartialFunctions(this);
  final CachedArguments cachedArguments;
  public final ExplanationCode explanations;
  public final ExternalCalls externalCalls;
  public final LogCalls logCalls = new LogCalls(this);
  public final ProbeCode probes;
  public final ChoiceCode choices = new ChoiceCode(this);
  public final FailedCallCode failedCalls = new FailedCallCode(this);
  public final List<String> variables;
  public final boolean samplesLargeSets;

  /** The variables so far, with those that exist only inside an {@code ENABLED}. */
  public int nextSize;

  /**
   * Whether each way in which a guard holds runs the rest of its action, as in TLC. Counting the
   * ways would hide how often a register is set.
   */
  public boolean branchesOnGuards;

  /** Whether quantifiers get a {@link QuantifierScreen}. */
  public boolean screensQuantifiers;

  public Lowering(Spec spec, Names names, boolean explains) {
    this.names = names;
    explanations = new ExplanationCode(this, explains);
    variables = spec.variables().stream().map(Symbol::name).toList();
    samplesLargeSets = spec.config().samplesLargeSets();
    library = new Library(spec);
    externalCalls = new ExternalCalls(this, spec);
    probes = new ProbeCode(this, spec.config());
    resolver = new Resolver(spec, library);
    analysis = resolver.analysis;
    cachedArguments = new CachedArguments(resolver);
    naming = new ActionNaming(resolver, variables.size());
    nextSize = spec.variables().size();
    caching = new OperatorCaching(locals, nextSize);
  }

  public Ir value(ScopedExpr term) {
    return expressions.lower(term);
  }

  public Ir truth(ScopedExpr term) {
    return IrBuilder.as(term.site(), boolean.class, value(term));
  }

  /**
   * Describes the spec, with no data, for the code that was lowered. Call it once all is lowered.
   */
  public SpecRuntime runtime(long seed, Consumer<String> printer) {
    var data = new DataStore(new PackedData(Inputs.NONE), names, List.of(), null, null);
    var traits = new Externals.Traits(null, false, false, false, false);
    return runtime(names, new Externals(data, traits, null), seed, printer);
  }

  /** Describes one run of that code, whose names start with those of the spec. */
  public SpecRuntime runtime(Names all, Externals externals, long seed, Consumer<String> printer) {
    return new SpecRuntime(
        all, variables, nextSize, seed, printer, ConcurrentHashMap.newKeySet(), externals);
  }
}
