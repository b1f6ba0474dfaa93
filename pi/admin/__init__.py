"""The few things that are done as root: Wi-Fi, the hotspot and updates.

The service asks for them through `pi.system.admin`. This side trusts nothing that it is sent, and loads
only the standard library, so that it starts quickly and stays small.
"""
