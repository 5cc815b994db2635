"""Jobs as stages of leased chunks, with retries and wake-ups. It knows nothing of WSD."""
