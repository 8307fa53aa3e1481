package fathom.runner.tlc;

import fathom.report.tlc.Transcript;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What TLC's flags ask for beyond an ordinary check.
 *
 * @param metadir the directory in which each run makes one of its own
 * @param recover where the checkpoint to go on from is
 * @param files what to write beside the transcript
 * @param notes a line for each flag that was ignored
 */
public record TlcOptions(
    @Nullable Path metadir,
    @Nullable Path recover,
    List<TlcFile> files,
    Transcript.Style style,
    List<String> notes) {}
