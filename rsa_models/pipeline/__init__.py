"""What each Snakemake rule does: files in, files out."""
