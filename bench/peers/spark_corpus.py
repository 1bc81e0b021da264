"""Reads a corpus with Spark as it lies, and runs a query on it. Arguments: the workspace, and the SQL."""
import json
import os
import sys
from pathlib import Path

from pyspark.sql import SparkSession

corpus = Path(sys.argv[1], "corpus")
manifest = json.loads((corpus / "manifest.json").read_text())
os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", False).getOrCreate()
metadata = spark.read.parquet(*(str(corpus / f"metadata/{shard['file']:06}.parquet") for shard in manifest["metadata"]))
metadata.join(spark.read.parquet(str(corpus / "text")), "text_id", "left").createTempView("applications")
rows = spark.sql(sys.argv[2]).collect()
print(json.dumps({"version": spark.version, "rows": [row.asDict() for row in rows]}))
