/**
 * The files that a user passes on, such as a trace in ITF or the result as a page. It builds on
 * {@code fathom.report.text}.
 *
 * <p>A new format touches these files, and then works in {@code check}, {@code simulate}, {@code
 * watch} and {@code result}:
 *
 * <ol>
 *   <li>A new class here, which renders it. {@link fathom.report.export.Itf} is a short example.
 *   <li>{@link fathom.report.export.Exports}: a component for its file, used in {@code NONE},
 *       {@code prepare} and {@code write}.
 *   <li>In {@code fathom.cli}: a constant in {@code CliOption}, listed in {@code
 *       OptionGroup.OUTPUT} and read in {@code CheckArguments.output}. Help and completion follow
 *       from that.
 *   <li>{@code docs/results.md}.
 * </ol>
 */
package fathom.report.export;
