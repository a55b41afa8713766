from ipaddress import IPv6Address

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flowai.calls.addresses import AddressPolicy, canonical_host, is_address

NOT_PUBLIC = """
    127.0.0.1 127.9.9.9 0.0.0.0 0.1.2.3 10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
    100.100.100.200 168.63.129.16 192.0.0.192 192.88.99.1 198.18.0.1 224.0.0.1 239.1.1.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fec0::1 fc00::1 fd00:ec2::254 ff02::1 ff0e::1 ::ffff:127.0.0.1 ::ffff:10.0.0.1
    ::127.0.0.1 ::ffff:0:7f00:1 64:ff9b::7f00:1 64:ff9b::a9fe:a9fe 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1
    2130706433 0x7f.1 0x7f000001 0177.0.0.1 127.1 0 127.0.0.1. １２７.０.０.１ 127。0。0。1
"""


def permits(host, allowed=()):
    address = canonical_host(host)
    assert is_address(address)
    return AddressPolicy(allowed).permits(address, address)


@pytest.mark.parametrize("host", NOT_PUBLIC.split())
def test_it_refuses_what_is_not_public(host):
    assert not permits(host)


@pytest.mark.parametrize("host", ["8.8.8.8", "172.32.0.1", "100.128.0.1", "2606:4700::1111", "64:ff9b::808:808"])
def test_it_permits_what_is_public(host):
    assert permits(host)


@settings(derandomize=True, deadline=None)
@given(st.ip_addresses(v=4))
def test_every_spelling_of_an_address_gets_the_same_verdict(ip):
    spellings = [str(int(ip)), hex(int(ip)), f"::ffff:{ip}", str(IPv6Address(f"64:ff9b::{ip}"))]
    assert {permits(spelling) for spelling in spellings} == {permits(str(ip))}


def test_listed_hosts_and_networks_are_permitted_and_no_others():
    allowed = [" 10.1.2.3/16 ", "192.168.0.5", "", "[::1]", "ERP.Internal.", "serviço.local"]
    assert all(permits(host, allowed) for host in ["10.1.200.1", "192.168.0.5", "::1", "::ffff:10.1.0.1"])
    assert not any(permits(host, allowed) for host in ["10.2.0.1", "192.168.0.6", "127.0.0.1"])
    policy = AddressPolicy(allowed)
    assert policy.permits("erp.internal", "172.16.0.1")
    assert policy.permits(canonical_host("SERVIÇO.local"), "172.16.0.1")
    assert policy.permits("any.example", "10.1.0.9")
    assert not policy.permits("other.erp.internal", "172.16.0.1")


@pytest.mark.parametrize("entry", ["http://erp.internal", "erp.internal:8080", "10.0.0.0/33", "*", "10.0.0.1 x"])
def test_a_malformed_entry_is_named(entry):
    with pytest.raises(ValueError, match="FLOWAI_HTTP_ALLOW") as raised:
        AddressPolicy([entry])
    assert entry in str(raised.value)
