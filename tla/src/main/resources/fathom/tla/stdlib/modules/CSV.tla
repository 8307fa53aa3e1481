---------------------------------- MODULE CSV ----------------------------------
\* Every body is a placeholder. Fathom runs these operators natively.
LOCAL INSTANCE TLC
LOCAL INSTANCE Integers

CSVRead(columns, delimiter, file) == CHOOSE result_ : FALSE
CSVRecords(file) == CHOOSE result_ : FALSE
CSVWrite(template, val, file) == CHOOSE result_ : FALSE
CSVWriteRecord(record, delim, headers, file) == CHOOSE result_ : FALSE
================================================================================
