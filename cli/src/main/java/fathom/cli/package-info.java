/**
 * The {@code fathom} command: it turns arguments into the option records of {@code fathom.runner},
 * whose outcome becomes the exit code. {@link fathom.cli.Subcommand} and {@link
 * fathom.cli.CliOption} declare the command line. Only tests and benchmarks may depend on it.
 */
package fathom.cli;
