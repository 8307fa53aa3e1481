package fathom.tla.parse;

import java.util.Set;

/**
 * An expression from the command line.
 *
 * @param label stands for a file name in its places, such as {@code --const N}
 * @param name the name for its definition
 * @param modelValues names that are model values, unless the spec gives them another meaning
 */
public record CommandLineExpr(String label, String name, String text, Set<String> modelValues) {}
