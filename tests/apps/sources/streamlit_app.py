"""A budget form. It saves what it holds to saved.json, in the folder that it runs in."""

import json
from pathlib import Path

import streamlit as st

st.title("Market stall")
budget = st.slider("Budget", 0, 1000, 100, step=10)
fruit = st.multiselect("Fruit", ["Apples", "Cherries", "Pears", "Plums", "Quinces"])
if st.button("Save"):
    Path("saved.json").write_text(json.dumps({"budget": budget, "fruit": fruit}))
    st.success("Saved")
