-------------------------------- MODULE IOUtils --------------------------------
\* A body that is an unbounded CHOOSE is a placeholder. Fathom runs the operator
\* natively or, if it is one that runs a command, refuses it.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers
LOCAL INSTANCE Sequences
LOCAL INSTANCE SequencesExt

IOEnv == CHOOSE result_ : FALSE
atoi(str) == CHOOSE result_ : FALSE

Deserialize(src, options) == CHOOSE result_ : FALSE
IODeserialize(absoluteFilename, compressed) == CHOOSE result_ : FALSE
Serialize(value, dest, options) == CHOOSE result_ : FALSE
IOSerialize(val, absoluteFilename, compress) == CHOOSE result_ : FALSE

IOExec(command) == CHOOSE result_ : FALSE
IOEnvExec(env, command) == CHOOSE result_ : FALSE
IOExecTemplate(commandTemplate, parameters) == CHOOSE result_ : FALSE
IOEnvExecTemplate(env, commandTemplate, parameters) == CHOOSE result_ : FALSE

\* The text of n, with zeros in front of it up to a width.
zeroPadN(n, width) ==
  LET RECURSIVE padded_(_)
      padded_(text_) == IF Len(text_) < width THEN padded_("0" \o text_) ELSE text_
  IN padded_(ToString(n))
================================================================================
