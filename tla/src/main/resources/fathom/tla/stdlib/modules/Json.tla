-------------------------------- MODULE Json --------------------------------
(* The signatures of TLC's module of this name. Every body is a placeholder:
   Fathom implements the operator natively or refuses it by name. Identifiers
   decide how strings of the same spelling are ordered, so the short names
   and the instances are those that TLC's module has. *)
LOCAL INSTANCE Sequences
LOCAL INSTANCE FiniteSets
LOCAL INSTANCE TLC

LOCAL Placeholder_ == CHOOSE <<F, D, d>> : FALSE

ToJson(value) == Placeholder_
ToJsonArray(value) == Placeholder_
ToJsonObject(value) == Placeholder_
JsonSerialize(absoluteFilename, value) == Placeholder_
JsonDeserialize(absoluteFilename) == CHOOSE val : FALSE
ndJsonSerialize(absoluteFilename, value) == Placeholder_
ndJsonDeserialize(absoluteFilename) == Placeholder_
=============================================================================
