/**
 * Turns files into {@link fathom.model.input.Sources}, and those into a {@link fathom.tla.syntax.Spec}:
 * it finds modules, reads the config and applies it. {@link fathom.tla.parse.FrontEnd} is the
 * entry; the other public types are what {@code fathom.tla.parse.sany} sees from its own class
 * loader. It depends on {@code fathom.model}, {@code fathom.tla.syntax} and the registry of {@code
 * fathom.tla.stdlib}.
 */
package fathom.tla.parse;
