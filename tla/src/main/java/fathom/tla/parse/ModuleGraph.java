package fathom.tla.parse;

import fathom.model.Outcome;
import fathom.model.SpecException;
import fathom.tla.parse.config.ConfigToken;
import fathom.tla.syntax.Definition;
import fathom.tla.syntax.Duplicate;
import fathom.tla.syntax.Spec.Named;
import fathom.tla.syntax.Symbol;
import fathom.tla.syntax.Symbol.Declared;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The resolved modules of a spec. Only what is asked for, and what that uses, is converted. */
public interface ModuleGraph {
  /** The level of an expression without variables. */
  int CONSTANT_LEVEL = 0;

  /** The level of an expression with variables, but no primes or temporal operators. */
  int STATE_LEVEL = 1;

  String root();

  /** Returns the names of the modules, each after those that it uses. */
  List<String> modules();

  List<Declared> variables();

  List<Declared> constants();

  /** Returns the assumptions of the root module and of those that it extends, without axioms. */
  List<Named> assumptions();

  /** Returns the constant, variable or operator definition that a name stands for in a module. */
  @Nullable Symbol find(String module, String name);

  /** Reads a module, if the spec does not use it already, so that {@link #find} can look in it. */
  void load(String module);

  /** Returns the names of the root module's constants and definitions. */
  List<String> namesInScope();

  /** Returns what the parser warned of. */
  List<String> warnings();

  /** Returns the names that have two definitions, in each module that has them. */
  List<Duplicate> duplicates();

  int level(Definition definition);

  /** Refuses an invariant that is not a state predicate. */
  default void checkInvariant(Definition invariant, ConfigToken name) {
    if (level(invariant) > STATE_LEVEL) {
      throw new SpecException(
          Outcome.INVARIANT_ERROR,
          "The invariant "
              + name.text()
              + " is not a state predicate: it has primes or temporal operators. Such a formula belongs under PROPERTY.",
          name.place());
    }
  }

  /** Whether a definition's value depends on a constant. */
  boolean uses(Definition definition, Declared constant);

  /** Reads an option's expression in the root module, as a definition without parameters. */
  Definition define(CommandLineExpr option);

  /** Counts a model value among the {@link #names}. */
  void addName(String name);

  /**
   * Gives every definition that was handed out its body, and likewise those that the bodies use.
   */
  void complete();

  /** Returns, after {@link #complete}, a definition and the copies that instances make of it. */
  List<Definition> copies(Definition definition);

  /** Returns, after {@link #complete}, the strings, fields and model values in TLC's order. */
  List<String> names();
}
