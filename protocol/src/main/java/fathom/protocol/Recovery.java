package fathom.protocol;

/**
 * One time that a job went on from a checkpoint.
 *
 * @param depth that checkpoint's depth; 0 if there was none, and the job began again
 * @param cause why, for the user
 */
public record Recovery(int depth, String cause) {}
