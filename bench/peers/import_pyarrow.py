"""A year archive to Parquet with tarfile, json and pyarrow: streamed, with the codec and level that patentlab uses."""
import json
import os
import sys
import tarfile
import time

import pyarrow as pa
import pyarrow.parquet as pq

BATCH_ROWS = 400


def batches(path):
    rows = []
    with tarfile.open(path, "r:gz") as archive:
        for member in archive:
            rows.append(json.loads(archive.extractfile(member).read()))
            if len(rows) == BATCH_ROWS:
                yield rows
                rows = []
    if rows:
        yield rows


started, cpu_started = time.perf_counter(), time.process_time()
writer, records = None, 0
with open(sys.argv[2], "wb") as out:
    for rows in batches(sys.argv[1]):
        table = pa.Table.from_pylist(rows, schema=writer and writer.schema)
        writer = writer or pq.ParquetWriter(out, table.schema, compression="zstd", compression_level=1, use_dictionary=False)
        writer.write_table(table)
        records += len(rows)
    writer.close()
    out.flush()
    os.fsync(out.fileno())
print(json.dumps({"seconds": time.perf_counter() - started, "cpuSeconds": time.process_time() - cpu_started, "records": records}))
